// Products of fp32 matrices through 16-bit integers, of which a processor multiplies twice as many at once.
// Each line of a factor is scaled to one Euclidean length. So by Cauchy and Schwarz, no sum can overflow 32 bits.
#include "parts.h"

#define LENGTH 32700.f
#define TILE_ROWS 6
#define PANEL 16
#define BAND 96  // rows that stay in the cache while the columns pass

#if LANES == 16
#define TILE_VECTORS 4

static inline ints add_products(ints sums, ints left, ints right) {
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(left), "v"(right));
    return sums;
}

static inline void store_levels(int16_t *to, ints a) { _mm256_storeu_si256((__m256i *)to, _mm512_cvtepi32_epi16((__m512i)a)); }
#else
#define TILE_VECTORS 2

static inline ints add_products(ints sums, ints left, ints right) {
    ints products;  // as one piece, or gcc takes all the products first and runs out of registers
    __asm__("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(left), "x"(right));
    return sums;
}

static inline void store_levels(int16_t *to, ints a) {
    _mm_storeu_si128((__m128i *)to, _mm_packs_epi32(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1)));
}
#endif

#define TILE_COLUMNS (TILE_VECTORS * LANES)

// Two neighbours along the sum share a word. Rows lie one after another, and columns in panels of [words][PANEL].
typedef struct {
    int32_t *levels;
    float *scales;
    int64_t lines, words;
} Factor;

static Factor new_factor(int64_t lines, int64_t words) {
    int64_t room = lines + (-lines & (TILE_COLUMNS - 1));
    return (Factor){scratch(room * words * sizeof(int32_t)), scratch(room * sizeof(float)), lines, words};
}

static inline float scale_of(float squares) { return sqrtf(squares + 1e-30f) / LENGTH; }

// The two quantisers share their loops among the threads of the caller's team.
static void quantize_rows(const float *matrix, int64_t depth, const Factor *factor) {
#pragma omp for nowait
    for (int64_t line = 0; line < factor->lines; line++) {
        const float *row = matrix + line * depth;
        floats squares[4] = {0};
        for (int64_t i = 0; i < depth; i += 4 * LANES)
            for (int k = 0; k < 4; k++) {
                floats own = load_some(row + i + k * LANES, depth - i - k * LANES, 0);
                squares[k] += own * own;
            }
        float inverse = 1 / (factor->scales[line] = scale_of(sum(squares[0] + squares[1] + squares[2] + squares[3])));
        int16_t *levels = (int16_t *)(factor->levels + line * factor->words);
        for (int64_t i = 0; i < depth; i += LANES) store_levels(levels + i, rounded(load_some(row + i, depth - i, 0) * inverse));
    }
}

#define STRIP (4 * LANES)  // columns taken at once: whole tiles, and few enough to be in the cache for the second pass

static void quantize_columns(const float *matrix, int64_t depth, const Factor *factor) {
    int64_t lines = factor->lines, words = factor->words;
#pragma omp for nowait schedule(dynamic)
    for (int64_t first = 0; first < lines; first += STRIP) {
        int64_t left = lines - first, count = least(STRIP, left + (-left & (TILE_COLUMNS - 1)));
        float squares[STRIP] = {0}, inverses[STRIP];
        for (int64_t k = 0; k < depth; k++)
            for (int64_t i = 0; i < count; i += LANES) {
                __builtin_prefetch(matrix + (k + 8) * lines + first + i);
                floats own = load_some(matrix + k * lines + first + i, left - i, 0);
                AT(squares + i) += own * own;
            }
        for (int64_t i = 0; i < count; i++) inverses[i] = 1 / (factor->scales[first + i] = scale_of(squares[i]));
        for (int64_t k = 0; k < depth; k += 2)
            for (int64_t i = 0; i < count; i += LANES) {
                const float *own = matrix + k * lines + first + i;
                ints even = rounded(load_some(own, left - i, 0) * AT(inverses + i));
                ints odd = rounded(load_some(own + lines, k + 1 < depth ? left - i : 0, 0) * AT(inverses + i));
                int32_t *panel = factor->levels + (first + i) / PANEL * PANEL * words;
                *(ints *)(panel + k / 2 * PANEL + i % PANEL) = (even & 0xffff) | odd << 16;
            }
    }
}

// `step` is the distance between a left line's words.
INLINED void multiply_tile(const Factor *left, int64_t step, const Factor *right, const float *bias, int64_t row,
                           int64_t column, float *out) {
    int64_t words = right->words, outputs = right->lines;
    const int32_t *lines[TILE_ROWS], *panels = right->levels + column * words;
    ints sums[TILE_ROWS][TILE_VECTORS];
    for (int r = 0; r < TILE_ROWS; r++) {
        int64_t line = least(row + r, left->lines - 1);
        lines[r] = left->levels + line / step * step * left->words + line % step;
        for (int v = 0; v < TILE_VECTORS; v++) {
            sums[r][v] = (ints){0};
            __builtin_prefetch(out + line * outputs + column + v * LANES);
        }
    }
    for (int64_t k = 0; k < words; k++) {
        ints columns[TILE_VECTORS];
        for (int v = 0; v < TILE_VECTORS; v++)
            columns[v] = *(ints *)(panels + v * LANES / PANEL * PANEL * words + k * PANEL + v * LANES % PANEL);
        for (int r = 0; r < TILE_ROWS; r++)
            for (int v = 0; v < TILE_VECTORS; v++)
                sums[r][v] = add_products(sums[r][v], lines[r][k * step] + (ints){0}, columns[v]);
    }
#pragma GCC unroll 8
    for (int v = 0; v < TILE_VECTORS; v++) {
        int64_t at = column + v * LANES;
        floats scales = AT(right->scales + at), added = bias ? load_some(bias + at, outputs - at, 0) : all(0);
#pragma GCC unroll 8
        for (int r = 0; r < TILE_ROWS; r++)
            if (row + r < left->lines)
                store_some(out + (row + r) * outputs + at, outputs - at,
                           __builtin_convertvector(sums[r][v], floats) * scales * left->scales[row + r] + added);
    }
}

// out [rows, outputs] = first · second [depth, outputs] + bias. `first` is [rows, depth], or else its transpose.
void int16_product(const float *first, int64_t is_transposed, const float *second, const float *bias, int64_t rows,
                   int64_t depth, int64_t outputs, float *out, int64_t threads) {
    int64_t words = (depth + 1) / 2;
    Factor left = new_factor(rows, words + (is_transposed ? 0 : LANES)), right = new_factor(outputs, words);
#pragma omp parallel num_threads(threads) if (rows * depth * outputs > 16 * WORTH_SHARING)
    {
        (is_transposed ? quantize_columns : quantize_rows)(first, depth, &left);
        quantize_columns(second, depth, &right);
#pragma omp barrier
#pragma omp for collapse(2) schedule(dynamic, 6)
        for (int64_t top = 0; top < rows; top += BAND)
            for (int64_t column = 0; column < outputs; column += TILE_COLUMNS)
                for (int64_t row = top; row < least(top + BAND, rows); row += TILE_ROWS)
                    if (is_transposed) multiply_tile(&left, PANEL, &right, bias, row, column, out);
                    else multiply_tile(&left, 1, &right, bias, row, column, out);
    }
    free(left.levels), free(left.scales), free(right.levels), free(right.scales);
}
