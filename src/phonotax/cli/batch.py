"""phonotax batch"""

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import say
from phonotax.cli.output import PLAIN, Output, working
from phonotax.report.document import table_view


def batch(keywords: Json, *, view: Output = PLAIN) -> int:
    view.check()
    with working() as progress:
        summary = phonotax.batch(**keywords, progress=progress)
    view.show(table_view(summary, "Batch"))
    failed = summary.filter(status="failed")["note"]
    for note in failed:
        say(f"Error: {note}")
    return int(len(failed) > 0)
