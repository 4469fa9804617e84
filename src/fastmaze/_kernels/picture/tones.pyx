"""The two main tones of a picture, from a sample of its pixels."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset


cdef bint find_tones(const Picture* picture, Py_ssize_t count, Tones* tones) noexcept nogil:
    cdef Colour[MOST_SAMPLES] samples
    cdef int64_t[256] histogram
    cdef Py_ssize_t i
    take_samples(picture, samples, count)
    tones.backdrop = backdrop_for(samples, count)
    memset(histogram, 0, sizeof(histogram))
    for i in range(count):
        if samples[i].alpha != 255:
            samples[i] = flattened(samples[i], tones.backdrop)
        histogram[brightness(samples[i])] += 1
    cdef int split = best_split(histogram, &tones.clarity)
    if split == 0:
        return False
    cdef Py_ssize_t darks = median_colour(samples, count, 0, split, &tones.dark)
    median_colour(samples, count, split, 256, &tones.light)
    cdef int low = brightness(tones.dark), contrast = brightness(tones.light) - low
    # The rarer tone is thin lines, which smoothing fades: a pixel needs less of it to count.
    tones.ground = (4 * darks < count) - (4 * darks > 3 * count)
    tones.threshold = low + contrast * (5 + 2 * tones.ground) // 10
    return contrast >= LEAST_CONTRAST


cdef void take_samples(const Picture* picture, Colour* samples, Py_ssize_t count) noexcept nogil:
    # Scattered at random, since any regular step could fall in with the maze's own.
    cdef uint64_t at, state = 0, size = picture.rows * picture.cols
    cdef Py_ssize_t i
    for i in range(count):
        state = state * 6364136223846793005ULL + 1442695040888963407ULL
        at = <uint64_t>i if <uint64_t>count == size else ((state >> 32) * size) >> 32
        if picture.palette == NULL:
            samples[i] = (<const Colour*>picture.pixels)[at]
        else:
            samples[i] = picture.palette[picture.pixels[at]]
        samples[i].alpha |= picture.least_alpha


cdef int backdrop_for(const Colour* samples, Py_ssize_t count) noexcept nogil:
    # White paper, unless all that is drawn is so light that it would vanish there.
    cdef int64_t i, weight, drawn = 0, dark = 0, clear = 0
    for i in range(count):
        weight = samples[i].alpha * samples[i].alpha
        weight *= weight  # The colour of a faint pixel says little.
        drawn += weight
        dark += weight * (brightness(samples[i]) < 128)
        clear += samples[i].alpha < 128
    if 2 * clear > count:  # The floor is clear, so a little that is dark is only marks.
        dark //= 8
    return 0 if 32 * dark < drawn and 32 * clear > count else 255


cdef int best_split(const int64_t* histogram, double* clarity) noexcept nogil:
    # Otsu's method. Returns the lowest level of the lighter class, or 0 if there is one level.
    cdef double count = 0, total = 0, squares = 0, below = 0, sum_below = 0, between, best = 0
    cdef int level, split = 0
    for level in range(256):
        count += histogram[level]
        total += histogram[level] * level
        squares += histogram[level] * level * level
    for level in range(255):
        below += histogram[level]
        sum_below += histogram[level] * level
        if histogram[level] and below < count:
            between = total * below - sum_below * count
            between *= between / (below * (count - below))
            if between > best:
                best, split = between, level + 1
    clarity[0] = best / (squares * count - total * total) if split else 0
    return split


cdef Py_ssize_t median_colour(
    const Colour* samples, Py_ssize_t count, int least, int beyond, Colour* median
) noexcept nogil:
    # Of the samples in a range of brightness, whose number it returns.
    cdef int[3][256] counts
    cdef uint8_t[3] levels
    cdef Py_ssize_t i, passed, found = 0
    cdef int channel, inside
    memset(counts, 0, sizeof(counts))
    for i in range(count):
        inside = <unsigned>(brightness(samples[i]) - least) < <unsigned>(beyond - least)
        found += inside
        counts[0][samples[i].red] += inside
        counts[1][samples[i].green] += inside
        counts[2][samples[i].blue] += inside
    for channel in range(3):
        levels[channel], passed = 0, counts[channel][0]
        while 2 * passed < found:
            levels[channel] += 1
            passed += counts[channel][levels[channel]]
    median[0] = Colour(levels[0], levels[1], levels[2], 255)
    return found
