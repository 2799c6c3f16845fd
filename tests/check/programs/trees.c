/* Five problems on a tree: `trees PROBLEM`, or with a usual mistake, `trees PROBLEM wrong`.
   Anything but a tree ends in status 9, so `trees valid` is a validator. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 200001 };
static int n, ends[2 * MOST], next[2 * MOST], first[MOST], order[MOST], parent[MOST], depth[MOST];
static int a[MOST], b[MOST], largest[MOST];

static int max(int x, int y) { return x > y ? x : y; }

static void read_tree(void) {
    int seen = 1;
    if (scanf("%d", &n) != 1 || n < 1 || n >= MOST) exit(9);
    for (int e = 2; e < 2 * n; e++) {
        if (scanf("%d", &ends[e]) != 1 || ends[e] < 1 || ends[e] > n) exit(9);
        next[e] = first[ends[e]], first[ends[e]] = e;
    }
    order[0] = depth[1] = 1;
    for (int i = 0; i < seen; i++)
        for (int u = order[i], e = first[u]; e; e = next[e]) {
            int v = ends[e ^ 1];
            if (!depth[v]) depth[v] = depth[u] + 1, parent[v] = u, order[seen++] = v;
        }
    if (seen < n || scanf("%d", &seen) != EOF) exit(9);
}

int main(int count, char **words) {
    int wrong = count > 2, answer = 0;
    read_tree();
    for (int i = n - 1; i >= 0; i--) {
        int u = order[i], p = parent[u];
        if (!strcmp(words[1], "diameter")) { /* wrong: the path passes through the root */
            if (p && (!wrong || p == 1)) answer = max(answer, a[p] + a[u] + 1);
            a[p] = max(a[p], a[u] + 1);
        } else if (!strcmp(words[1], "independent")) { /* wrong: take every other level */
            a[p] += b[u], b[p] += wrong ? a[u] + 1 : max(a[u] + 1, b[u]);
            answer = max(a[u] + 1, b[u]);
        } else if (!strcmp(words[1], "matching")) { /* wrong: take edges as they come */
            if (wrong) u = ends[2 * (n - i)], p = ends[2 * (n - i) + 1];
            if (p && !a[u] && !a[p]) a[u] = a[p] = 1, answer++;
        } else if (!strcmp(words[1], "degree")) { /* wrong: forget the parent */
            a[p]++, answer = max(answer, a[u] + (p && !wrong));
        } else if (!strcmp(words[1], "height")) { /* wrong: follow the largest subtree */
            if (!wrong) b[p] = max(b[p], b[u] + 1);
            else if (a[u] + 1 > largest[p]) largest[p] = a[u] + 1, b[p] = b[u] + 1;
            a[p] += a[u] + 1, answer = b[u];
        }
    }
    printf("%d\n", answer);
}
