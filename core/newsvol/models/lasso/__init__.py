"""The LASSO, cross-validated on contiguous blocks and refitted on window after window."""

from newsvol.models.lasso.fits import CrossValidation, LassoFits, RollingLasso, fit_windows, rolling_lasso

__all__ = ["CrossValidation", "LassoFits", "RollingLasso", "fit_windows", "rolling_lasso"]
