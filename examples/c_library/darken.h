#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Scales a row of pixels to three quarters.
void darken(const uint8_t* input, uint8_t* output, size_t count);

#ifdef __cplusplus
}
#endif
