"""What is particular to the lrGAE and colaGAE papers: quoted figures, verdicts, and the report."""

from gaelib_papers.claims import Claim, claims_summary, show_claims
from gaelib_papers.tables import PaperTable, all_tables, optimism
from gaelib_papers.verdicts import published

# The demos' settings. A wide random encoder already keeps the classes of the built-in digits apart.
# Through four columns it cannot, so a score shows what training has learnt to keep.
BOTTLENECK = {
    "hidden_width": 64, "width": 4, "plain_last": True, "embedding": "last", "epochs": 100,
    "dropout": 0.0, "lr": 0.01,
}  # fmt: skip

__all__ = [
    "BOTTLENECK",
    "Claim",
    "PaperTable",
    "all_tables",
    "claims_summary",
    "optimism",
    "published",
    "show_claims",
]
