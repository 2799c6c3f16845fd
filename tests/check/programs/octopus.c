/* A player's program for a grid of any size up to 10x10. Name a mistake to make. */
#include <stdio.h>
#include <string.h>

static char grid[10][12];
static int rows, columns, flashed[10][10];
static const char *mistake = "";

static int gain(int y, int x) {
    int flashes = 1;
    if (!strcmp(mistake, "negative")) y += rows * (y < 0), x += columns * (x < 0);
    if (y < 0 || x < 0 || y >= rows || x >= columns) return 0;
    if (flashed[y][x]) return 0;
    if (++grid[y][x] <= '9') return 0;
    grid[y][x] = '0', flashed[y][x] = 1;
    for (int down = -1; down < 2; down++)
        for (int right = -1; right < 2; right++)
            if ((down || right) && !(down && right && !strcmp(mistake, "straight")))
                flashes += gain(y + down, x + right);
    return flashes;
}

int main(int count, char **words) {
    int total = 0, together = 0;
    if (count > 1) mistake = words[1];
    while (rows < 10 && scanf("%10s", grid[rows]) == 1) rows++;
    columns = strlen(grid[0]);
    for (int step = 1; step <= 100 || (!together && step < 2000); step++) {
        int flashes = 0;
        memset(flashed, 0, sizeof flashed);
        for (int cell = 0; cell < rows * columns; cell++)
            flashes += gain(cell / columns, cell % columns);
        if (step <= 100) total += flashes;
        if (!together && flashes == rows * columns) together = step;
    }
    printf("%d\n%d\n", total, together - !strcmp(mistake, "from-zero"));
}
