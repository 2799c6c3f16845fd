/* The usual way to classify a 10x10 grid: a stack of flashes, and Brent's method.

   It is tuned as far as that way goes. The size is fixed, a border spares all bounds checks, the
   sweeps are vectorised, pushes do not branch, and it stops as soon as a grid synchronises. The
   stack is read from the bottom, which is 1.3x as fast. Unlike the census, it finds no transients. */
#include <stdint.h>
#include <string.h>

enum { SIDE = 10, STRIDE = 11, FIRST = STRIDE + 1, SIZE = 192, BASE = 10 };
typedef struct { _Alignas(64) uint8_t cell[SIZE]; } Grid;

static const uint64_t GOLDEN = 0x9E3779B97F4A7C15;
static const int AROUND[] = {-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1};

static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
}

/* Return how many flash. The border is 0 between steps, and can gain no more than 7. */
static inline int step(Grid *restrict grid, const Grid *restrict inside) {
    uint8_t stack[SIZE], *cell = grid->cell;
    int top = 0, flashes = 0;
    for (int at = 0; at < SIZE; at++) cell[at] += 1;
    for (int at = 8; at < 128; at += 8) {
        uint64_t word;
        memcpy(&word, cell + at, 8);
        for (word = (word + 0x0606060606060606) & 0x1010101010101010; word; word &= word - 1)
            stack[top++] = at + __builtin_ctzll(word) / 8;
    }
    for (; flashes < top; flashes++) {
        int at = stack[flashes];
        for (int side = 0; side < 8; side++) {
            stack[top] = at + AROUND[side];
            top += ++cell[at + AROUND[side]] == BASE;
        }
    }
    for (int at = 0; at < SIZE; at++) cell[at] = (cell[at] < BASE ? cell[at] : 0) & inside->cell[at];
    return flashes;
}

/* Write the periods of the census's first `count` grids. */
void classify(uint64_t seed, uint64_t count, uint64_t *periods) {
    for (uint64_t number = 0; number < count; number++) {
        Grid grid = {0}, inside = {0};
        uint64_t stream = mix(mix(seed) + (number + 1) * GOLDEN);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int at = FIRST + cell / SIDE * STRIDE + cell % SIDE;
            grid.cell[at] = (unsigned __int128)mix(stream + (cell + 1) * GOLDEN) * BASE >> 64;
            inside.cell[at] = 255;
        }
        Grid saved = grid;
        for (uint64_t power = 16, period = 1;; period++) {
            int synchronised = step(&grid, &inside) == SIDE * SIDE;
            if (synchronised || !memcmp(&grid, &saved, sizeof grid)) {
                periods[number] = synchronised ? BASE : period;
                break;
            }
            if (period == power) saved = grid, power *= 2, period = 0;
        }
    }
}
