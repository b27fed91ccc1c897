// The training kernels compute in fp32. They read and write that or bf16, which is the upper half of a float.
#include <string.h>

#include "parts.h"

typedef uint16_t bf16;
typedef bf16 halves __attribute__((vector_size(2 * LANES), aligned(2), may_alias));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));

typedef struct {
    void *numbers;
    int64_t stride, is_bf16;
} Rows;

// `to` is filled to a whole vector, with zeros.
static inline void read_row(const Rows *rows, int64_t row, int64_t first, int64_t count, float *to) {
    int64_t start = row * rows->stride + first;
    for (int64_t i = 0; i < count; i += LANES)
        if (rows->is_bf16) {
            const bf16 *from = (bf16 *)rows->numbers + start + i;
            halves own = {0};
            if (count - i >= LANES) own = *(halves *)from;
            else memcpy(&own, from, (count - i) * sizeof(bf16));
            AT(to + i) = (floats)(__builtin_convertvector(own, words) << 16);
        } else
            AT(to + i) = load_some((float *)rows->numbers + start + i, count - i, 0);
}

// `from` is read to a whole vector. Ties go to the even neighbour, as in torch.
static inline void write_row(const Rows *rows, int64_t row, int64_t first, int64_t count, const float *from) {
    int64_t start = row * rows->stride + first;
    for (int64_t i = 0; i < count; i += LANES)
        if (rows->is_bf16) {
            bf16 *to = (bf16 *)rows->numbers + start + i;
            words bits = (words)AT(from + i);
            halves own = __builtin_convertvector((bits + 0x7fff + (bits >> 16 & 1)) >> 16, halves);
            if (count - i >= LANES) *(halves *)to = own;
            else memcpy(to, &own, (count - i) * sizeof(bf16));
        } else
            store_some((float *)rows->numbers + start + i, count - i, AT(from + i));
}
