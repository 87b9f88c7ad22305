"""Three weeks of made-up news, in which tariffs and an outage turn up last."""

FALL = {"metric": "share_price", "direction": "down"}
RISE = {"metric": "market_price", "direction": "up"}
DIP = RISE | {"direction": "down"}
STORIES = [
    ("2024-02-20", "Oil slips\n{Oil prices fell} on [weak demand].", DIP),
    ("2024-02-27", "Crude eases\n{Crude oil prices dipped} because of [weak demand in China].", DIP),
    ("2024-03-04", "Oil jumps\n{Oil prices rose} on [new sanctions].\n{Oil gained} on [the sanctions].", RISE),
    ("2024-03-05", "Macy's falls\n{Shares of Macy's fell} on [new tariffs on China].", FALL),
    ("2024-03-06", "Apple falls\n{Apple shares fell} because of [tariffs].", FALL),
    ("2024-03-07", "Apple again\n{Apple shares slid} on [fears of tariffs].", FALL),
    ("2024-03-07", "Delta hit\n{Shares of Delta Air Lines fell} on [higher oil prices].", FALL),
    ("2024-03-08", "Apple may gain\n{Apple shares may rise} on [a buyback].", FALL | {"modality": "forecast"}),
    (None, "Apple, undated\n{Apple shares dropped} on [it].", FALL),
]  # fmt: skip


def load_news(warehouse):
    for day, marked, attributes in STORIES:
        warehouse.add(marked, published_at=day and f"{day} 12:00Z", **attributes)
