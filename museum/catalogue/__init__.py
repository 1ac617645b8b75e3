"""The exhibits: their schema, loading and search, and the original software that they need."""

from museum.catalogue.entries import Exhibit, Tour
from museum.catalogue.loading import Catalogue

__all__ = ["Catalogue", "Exhibit", "Tour"]
