/* Declared and explained in intrinsics.pxd. */
#ifndef FASTMAZE_INTRINSICS_H
#define FASTMAZE_INTRINSICS_H

#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#define fm_exchange(slot, value) _InterlockedExchangePointer((slot), (value))
#else
#include <stdatomic.h>
#define fm_exchange(slot, value) atomic_exchange((void *_Atomic *)(slot), (value))
#endif

#if defined(__GNUC__) && !defined(FASTMAZE_PORTABLE)
#define fm_lowest_bit(word) __builtin_ctzll(word)
#define fm_highest_bit(word) (63 - __builtin_clzll(word))
#define fm_prefetch(address) __builtin_prefetch(address)
#define fm_unlikely(condition) __builtin_expect(!!(condition), 0)
#else
static inline int fm_highest_bit(uint64_t word) {
#if defined(_MSC_VER) && defined(_WIN64) && !defined(FASTMAZE_PORTABLE)
    unsigned long position;
    _BitScanReverse64(&position, word);
    return (int)position;
#else
    int position = 0;
    for (int half = 32; half; half /= 2)
        if (word >> (position + half)) position += half;
    return position;
#endif
}
static inline int fm_lowest_bit(uint64_t word) { return fm_highest_bit(word & (0 - word)); }
#define fm_prefetch(address) ((void)(address))
#define fm_unlikely(condition) (condition)
#endif

#if defined(__clang__)
#define fm_unpredictable(condition) __builtin_unpredictable(condition)
#elif defined(__GNUC__) && __GNUC__ >= 9
#define fm_unpredictable(condition) __builtin_expect_with_probability(!!(condition), 1, 0.5)
#else
#define fm_unpredictable(condition) (condition)
#endif

/* Every x86-64 CPU has SSE2, so it needs no check at run time. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(FASTMAZE_PORTABLE)
#include <emmintrin.h>
static inline uint32_t fm_zero_bytes(const uint8_t *sixteen) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)sixteen);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
}
#else
static inline uint32_t fm_zero_bytes(const uint8_t *sixteen) {
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) bits |= (uint32_t)(sixteen[i] == 0) << i;
    return bits;
}
#endif

#endif
