"""The weight fitter, the constraint search and all compiled kernels."""
