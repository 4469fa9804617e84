"""The compiled side of the calls that must cost microseconds: arguments in, kernels, paths out."""
