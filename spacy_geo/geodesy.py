"""Points and distances on a spherical Earth."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0088
NEAR_KM = 161.0  # 100 miles: the field's usual bound for "the right place"


def unit_vectors(lat_deg: ArrayLike, lon_deg: ArrayLike) -> NDArray[np.float64]:
    """Points as (..., 3) vectors, in which the poles and the date line are no special case."""
    lat, lon = np.radians(lat_deg), np.radians(lon_deg)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def chord_to_km(chord: ArrayLike) -> NDArray[np.float64]:
    """The great-circle distance between unit vectors that are `chord` apart."""
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(np.asarray(chord) / 2, 1.0))


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Any:
    """Great-circle distance between points in degrees. Arrays broadcast."""
    between = unit_vectors(lat1, lon1) - unit_vectors(lat2, lon2)
    return chord_to_km(np.linalg.norm(between, axis=-1))


def centre_and_radius(vectors: NDArray[np.float64]) -> tuple[float, float, float]:
    """Latitude and longitude of the points' centre, and the km that hold nine in ten of them."""
    centre = vectors.mean(axis=0)
    centre /= np.linalg.norm(centre)
    distances = np.sort(chord_to_km(np.linalg.norm(vectors - centre, axis=1)))
    lat, lon = np.degrees([np.arcsin(centre[2]), np.arctan2(centre[1], centre[0])])
    return round(float(lat), 5), round(float(lon), 5), float(distances[int(0.9 * len(distances))])


def parse_point(lat: Any, lon: Any) -> tuple[float, float]:
    """Check a latitude and longitude from a user's file, and return them as numbers."""
    try:
        point = float(lat), float(lon)
    except (TypeError, ValueError):
        raise ValueError(f"latitude {lat!r} and longitude {lon!r} must be numbers") from None
    if not (abs(point[0]) <= 90 and abs(point[1]) <= 180):
        raise ValueError(f"latitude {lat} must be within ±90 and longitude {lon} within ±180")
    return point
