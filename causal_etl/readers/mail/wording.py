"""A message's words, without what mail adds to them: addresses, quoting marks, forwarding notes and footers."""

import re

from causal_etl.readers.text import normalise
from causal_etl.readers.text.markup import text_of

_ADDRESS = re.compile(r"[<\[]?(?:mailto:)?(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}[\w-]*[>\]]?")
_REPLY_MARKS = re.compile(r"(?:(?:re|fwd?|aw|wg) ?: *|\[(?:ext|external)\] *)*", re.I)
_QUOTING = re.compile(r"^(?:>(?![$€£]?\d) ?)+", re.M)
_LINK = re.compile(
    r" ?(?:<https?://[^\s<>]+>|(?<!\])\( ?https?://[^\s()]+ ?\)|\[https?://[^\s\[\]]+\])|^https?://\S+$", re.M
)
_FORWARDING = re.compile(
    r"^(?:\*?From:\*? .*\n(?:\*?(?:Sent|Date|To|Cc|Subject|Reply-To|Importance):.*(?:\n|\Z)"
    r"(?:[^\n]*@[^\n]*\n(?=(?:[^\n]*@[^\n]*\n){0,20}\*?(?:Cc|Subject):))*){2,}"  # a list of recipients may wrap
    r"|-{2,} ?(?:Forwarded|Original) message ?-{2,}$|Begin forwarded message:$|On .{10,150}\n?.{0,80}wrote:$)",
    re.I | re.M,
)
_FOOTER = re.compile(
    r"\b(?-i:Unsubscribe|UNSUBSCRIBE)\b|(^to|\b(click|here|you)\b.{0,60}) unsubscribe\b|unsubscribe here"
    r"|\bview (this|it|in|on)\b.{0,30}\bbrowser\b|this (e-?mail|message) was sent (to|by)"
    r"|you('re| are)? receiv(ed|ing) this|(^\W*manage|manage your) (e-?mail )?(preferences|subscriptions?|alerts)"
    r"|not the intended recipient|this (e-?mail|message)\b.{0,80}\b(confidential|privileged)\b"
    r"|^sent from my \w+$",
    re.I,
)
_LONGEST_FOOTER = 500


def headline_of(subject: str) -> str:
    return _ADDRESS.sub("[address]", _REPLY_MARKS.sub("", subject, count=1))


def words_of_html(html: str) -> str:
    return _without_mail(_FORWARDING.sub("", text_of(html)))


def words_of_text(text: str) -> str:
    text = _FORWARDING.sub("", _LINK.sub("", _QUOTING.sub("", text)))
    return _without_mail(normalise(text))


def _without_mail(text: str) -> str:
    lines = (_without_footer(line) for line in text.split("\n"))
    return _ADDRESS.sub("[address]", "\n".join(line for line in lines if any(map(str.isalnum, line))))


def _without_footer(paragraph: str) -> str:
    """Sentence by sentence, because plain text may run straight on into its footer."""
    if len(paragraph) > _LONGEST_FOOTER or not _FOOTER.search(paragraph):
        return paragraph
    return " ".join(sentence for sentence in re.split(r"(?<=[.!?]) ", paragraph) if not _FOOTER.search(sentence))
