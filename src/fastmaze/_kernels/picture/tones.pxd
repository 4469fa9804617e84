from libc.stdint cimport uint8_t

cdef enum:
    MOST_SAMPLES = 8192
    LEAST_CONTRAST = 24  # of 255, between the two tones

ctypedef struct Colour:
    uint8_t red, green, blue, alpha

ctypedef struct Picture:
    const uint8_t* pixels
    Py_ssize_t rows, cols
    const Colour* palette  # 256 entries, or NULL if the pixels are Colours themselves
    uint8_t least_alpha    # 255 where the fourth byte is only padding

ctypedef struct Tones:
    Colour dark, light
    int threshold          # a lower brightness is dark
    int ground             # 1 if most of the picture is light, -1 if dark, or else 0
    int backdrop           # the grey that shows through transparent pixels
    double clarity         # the share of the brightness's variance that two tones explain


# From `count` pixels, at most MOST_SAMPLES. False if they show only one tone.
cdef bint find_tones(const Picture* picture, Py_ssize_t count, Tones* tones) noexcept nogil


cdef inline int brightness(Colour colour) noexcept nogil:
    return (5 * colour.red + 9 * colour.green + 2 * colour.blue) >> 4


cdef inline Colour flattened(Colour colour, int backdrop) noexcept nogil:
    cdef int behind = backdrop * (255 - colour.alpha)
    return Colour(
        (colour.red * colour.alpha + behind) // 255,
        (colour.green * colour.alpha + behind) // 255,
        (colour.blue * colour.alpha + behind) // 255,
        255,
    )
