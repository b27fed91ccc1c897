// The softmax of logits and its gradient, a row at a time, so that no copy of them is ever made.
#include "training_numbers.h"

void chosen_and_mean_log_probs(const Rows *logits, const int64_t *tokens, int64_t rows, int64_t size, float *chosen,
                               float *means, float *normalizers, int64_t threads) {
#pragma omp parallel num_threads(threads) if (rows * size > WORTH_SHARING)
    {
        float *own = scratch(size * sizeof(float));
#pragma omp for
        for (int64_t row = 0; row < rows; row++) {
            read_row(logits, row, 0, size, own);
            floats total = {0};
            for (int64_t i = 0; i < size; i += LANES) total += AT(own + i);
            normalizers[row] = log_normalizer(own, size);
            chosen[row] = own[tokens[row]] - normalizers[row];
            means[row] = sum(total) / size - normalizers[row];
        }
        free(own);
    }
}

void overwrite_with_gradients(const Rows *logits, const int64_t *tokens, int64_t rows, int64_t size,
                              const float *of_chosen, const float *of_means, const float *normalizers, int64_t threads) {
#pragma omp parallel num_threads(threads) if (rows * size > WORTH_SHARING)
    {
        float *own = scratch(size * sizeof(float));
#pragma omp for
        for (int64_t row = 0; row < rows; row++) {
            read_row(logits, row, 0, size, own);
            float normalizer = normalizers[row], even = of_means[row] / size, both = of_chosen[row] + of_means[row];
            for (int64_t i = 0; i < size; i += LANES) AT(own + i) = even - both * exponential(AT(own + i) - normalizer);
            own[tokens[row]] += of_chosen[row];
            write_row(logits, row, 0, size, own);
        }
        free(own);
    }
}
