"""The longest path in a tree, by searching from every node."""

n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]


def farthest(node: int, parent: int) -> int:
    onward = (u + v - node for u, v in edges if node in (u, v))
    return max((1 + farthest(each, node) for each in onward if each != parent), default=0)


print(max(farthest(node, 0) for node in range(1, n + 1)))
