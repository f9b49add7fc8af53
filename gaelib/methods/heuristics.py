"""Link scores that learn nothing."""

from gaelib.methods.floors import Raw


class Popularity(Raw):
    pass


class CommonNeighbours(Raw):
    pass


class ResourceAllocation(Raw):
    pass
