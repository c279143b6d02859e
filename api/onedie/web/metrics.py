"""Prometheus metrics. With several workers, they are summed through files in a shared folder."""

import os
from pathlib import Path

import psutil
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    """One process's counts of requests and open streams."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self._requests = Counter(
            "onedie_requests", "Replies given.", ("method", "route", "status"), registry=registry
        )
        self._seconds = Histogram(
            "onedie_request_seconds",
            "Time until the reply began.",
            ("method", "route"),
            buckets=_BUCKETS,
            registry=registry,
        )
        self.open_streams = Gauge(
            "onedie_open_streams", "Open streams.", multiprocess_mode="livesum", registry=registry
        )
        self._labelled: dict[tuple[str, str, int], tuple[Counter, Histogram]] = {}

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        labels = (method, route, status)
        if labels not in self._labelled:
            self._labelled[labels] = (
                self._requests.labels(*labels),
                self._seconds.labels(method, route),
            )
        requests, durations = self._labelled[labels]
        requests.inc()
        durations.observe(seconds)

    def exposition(self) -> bytes:
        folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        if not folder:
            return generate_latest(self._registry)
        for gauges in Path(folder).glob("gauge_livesum_*.db"):
            # Delete the gauge of a worker that has died, since its streams are no longer open.
            if not psutil.pid_exists(int(gauges.stem.rpartition("_")[2])):
                gauges.unlink(missing_ok=True)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
