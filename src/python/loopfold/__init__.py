"""Reads a loopfold store into pandas or xarray. Every figure is the store's: none is computed."""

from ._cube import to_xarray
from ._tables import read_table

__all__ = ["read_table", "to_xarray"]
