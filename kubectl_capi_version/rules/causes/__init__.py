"""Why a group is not where it should be. Each module goes from the root outwards."""
