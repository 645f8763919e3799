"""The natural classes that segments share, new segments included."""

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.phonology.classes import natural_classes
from phonotax.phonology.inventory import Inventory


def class_members(inventory: Inventory, extended: Inventory) -> Bools:
    """The classes of `inventory`, as rows, over the segments of `extended`.

    A new segment joins the classes whose features it has, and changes nothing for the others.
    """
    classes = natural_classes(inventory)
    if len(extended) == len(inventory):
        return classes.members
    from phonotax.phonology.patterns.names import members

    new = np.array([members(bundle, extended)[len(inventory) : -1] for bundle in classes.bundles])
    return np.hstack([classes.members, new])


def segment_similarity(inventory: Inventory, extended: Inventory) -> Floats:
    """Shared classes over shared and unshared ones (Frisch, Pierrehumbert and Broe 2004).

    Rows are the segments of `inventory`. A new segment, in the columns, is also a class by itself.
    """
    members = class_members(inventory, extended).astype(np.float64)
    classes = members.sum(axis=0) + (np.arange(len(extended)) >= len(inventory))
    shared = members[:, : len(inventory)].T @ members
    return np.asarray(shared / (classes[: len(inventory), None] + classes - shared))
