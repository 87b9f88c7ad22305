"""The specific causes that analysts count by."""

from causal_etl.enrich.topics.curated import TopicList, load_topics

__all__ = ["TopicList", "load_topics"]
