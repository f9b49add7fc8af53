"""Link ranking."""

from gaelib.tasks.links import LinkSplit


class RankingSplit(LinkSplit):
    pass
