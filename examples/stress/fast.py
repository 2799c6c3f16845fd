"""The longest path in a tree, on the mistaken belief that it passes through the root."""

n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
height = [0] * (n + 1)
for parent, child in reversed(edges):
    height[parent] = max(height[parent], height[child] + 1)
print(sum(sorted(height[child] + 1 for parent, child in edges if parent == 1)[-2:]))
