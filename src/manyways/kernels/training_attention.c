// Attention over whole sequences, and its gradient. torch's is built for long ones, and ours are short.
#include "training_numbers.h"

// [batch, length, heads * size]
typedef struct {
    const Rows *positions;
    int64_t length;
} Sequences;

// Each query sees as many of the first keys as `counts` [batch, queries] says.
typedef struct {
    const Sequences *queries, *keys, *values;
    const int64_t *counts;
    int64_t batch, heads, size;
} Attention;

static int64_t padded(int64_t size) { return size + (-size & (LANES - 1)); }

// One sequence in fp32, as [heads, length, padded size]. Three spare rows let keys be read four at a time.
static int64_t table_bytes(const Attention *a, const Sequences *s) {
    return (a->heads * s->length + 3) * padded(a->size) * sizeof(float);
}

static float *new_table(const Attention *a, const Sequences *s) {
    return memset(scratch(table_bytes(a, s)), 0, table_bytes(a, s));
}

static void load(const Attention *a, const Sequences *s, int64_t sequence, float *table) {
    for (int64_t at = 0; at < s->length; at++)
        for (int64_t head = 0; head < a->heads; head++)
            read_row(s->positions, sequence * s->length + at, head * a->size, a->size,
                     table + (head * s->length + at) * padded(a->size));
}

static void store(const Attention *a, const float *table, const Sequences *s, int64_t sequence) {
    for (int64_t at = 0; at < s->length; at++)
        for (int64_t head = 0; head < a->heads; head++)
            write_row(s->positions, sequence * s->length + at, head * a->size, a->size,
                      table + (head * s->length + at) * padded(a->size));
}

// out[j] = row · table[j]
INLINED void dot_each(const float *row, const float *table, int64_t count, int64_t width, float *out) {
    for (int64_t j = 0; j < count; j += 4) {
        floats products[4] = {0};
        for (int64_t i = 0; i < width; i += LANES)
            for (int k = 0; k < 4; k++) products[k] += AT(row + i) * AT(table + (j + k) * width + i);
        _mm_storeu_ps(out + j, four_sums(products));
    }
}

// out = Σ shares[j] table[j]
INLINED void mix(const float *shares, const float *table, int64_t count, int64_t width, float *out) {
    for (int64_t i = 0; i < width; i += LANES) {
        floats mixed = {0};
        for (int64_t j = 0; j < count; j++) mixed += shares[j] * AT(table + j * width + i);
        AT(out + i) = mixed;
    }
}

// table[j] += shares[j] row
INLINED void add_to_each(const float *shares, const float *row, int64_t count, int64_t width, float *table) {
    for (int64_t i = 0; i < width; i += LANES) {
        floats own = AT(row + i);
        for (int64_t j = 0; j < count; j++) AT(table + j * width + i) += shares[j] * own;
    }
}

INLINED void find_shares(const float *query, const float *keys, int64_t count, int64_t size, float *shares) {
    dot_each(query, keys, count, padded(size), shares);
    float inverse = 1 / exponentiate(shares, count, 1 / sqrtf(size));
    for (int64_t j = 0; j < count; j += LANES) AT(shares + j) *= inverse;
}

// A query's row is overwritten by its output.
void attend_to_sequences(const Attention *a, const Sequences *output, int64_t threads) {
    int64_t width = padded(a->size), length = a->queries->length;
#pragma omp parallel num_threads(threads)
    {
        float *queries = new_table(a, a->queries), *keys = new_table(a, a->keys), *values = new_table(a, a->values);
        float shares[padded(a->keys->length)];
#pragma omp for
        for (int64_t n = 0; n < a->batch; n++) {
            load(a, a->queries, n, queries), load(a, a->keys, n, keys), load(a, a->values, n, values);
            for (int64_t head = 0; head < a->heads; head++)
                for (int64_t at = 0; at < length; at++) {
                    int64_t count = a->counts[n * length + at], first = head * a->keys->length * width;
                    float *query = queries + (head * length + at) * width;
                    find_shares(query, keys + first, count, a->size, shares);
                    mix(shares, values + first, count, width, query);
                }
            store(a, queries, output, n);
        }
        free(queries), free(keys), free(values);
    }
}

// From the gradient of the shares to that of the unscaled scores, in place.
INLINED void back_through_softmax(const float *shares, int64_t count, int64_t size, float *gradient) {
    floats weighted = {0};
    for (int64_t j = 0; j < count; j += LANES) weighted += AT(shares + j) * load_some(gradient + j, count - j, 0);
    float mean = sum(weighted), scale = 1 / sqrtf(size);
    for (int64_t j = 0; j < count; j += LANES)
        AT(gradient + j) = AT(shares + j) * (load_some(gradient + j, count - j, 0) - mean) * scale;
}

// The shares are found again, not kept. A query's row is overwritten by its gradient.
void attention_gradients(const Attention *a, const Sequences *of_output, const Sequences *of_queries,
                         const Sequences *of_keys, const Sequences *of_values, int64_t threads) {
    int64_t width = padded(a->size), length = a->queries->length;
#pragma omp parallel num_threads(threads)
    {
        float *queries = new_table(a, a->queries), *keys = new_table(a, a->keys), *values = new_table(a, a->values);
        float *given = new_table(a, of_output), *to_keys = new_table(a, of_keys), *to_values = new_table(a, of_values);
        float shares[padded(a->keys->length)], of_scores[padded(a->keys->length)];
#pragma omp for
        for (int64_t n = 0; n < a->batch; n++) {
            load(a, a->queries, n, queries), load(a, a->keys, n, keys), load(a, a->values, n, values);
            load(a, of_output, n, given);
            memset(to_keys, 0, table_bytes(a, of_keys)), memset(to_values, 0, table_bytes(a, of_values));
            for (int64_t head = 0; head < a->heads; head++)
                for (int64_t at = 0; at < length; at++) {
                    int64_t count = a->counts[n * length + at], first = head * a->keys->length * width;
                    int64_t own = (head * length + at) * width;
                    find_shares(queries + own, keys + first, count, a->size, shares);
                    add_to_each(shares, given + own, count, width, to_values + first);
                    dot_each(given + own, values + first, count, width, of_scores);
                    back_through_softmax(shares, count, a->size, of_scores);
                    add_to_each(of_scores, queries + own, count, width, to_keys + first);
                    mix(of_scores, keys + first, count, width, queries + own);
                }
            store(a, queries, of_queries, n), store(a, to_keys, of_keys, n), store(a, to_values, of_values, n);
        }
        free(queries), free(keys), free(values), free(given), free(to_keys), free(to_values);
    }
}
