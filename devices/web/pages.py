"""The open pages, with limits that stop one browser taking all the sockets or requests."""

from collections import Counter
from collections.abc import Iterable, Iterator

from glowboard.devices.web.page import BURST, REQUESTS_PER_SECOND, Page
from glowboard.protocol.rate_limit import TokenBucket

FAIR_PAGES = 4


class Pages:
    """The rate limits are keyed by browser, so more pages or tables give it no larger share."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.requests = TokenBucket(REQUESTS_PER_SECOND, BURST)
        self.asks = TokenBucket(1, 5)  # Each costs the AI a search.
        self._by_id: dict[str, Page] = {}
        self._by_table: dict[str, list[Page]] = {}

    def __iter__(self) -> Iterator[Page]:
        return iter(self._by_id.values())

    def get(self, page_id: str) -> Page | None:
        return self._by_id.get(page_id)

    def at(self, table: str) -> Iterable[Page]:
        return self._by_table.get(table, ())

    def tables(self) -> Iterable[str]:
        """The tables that have a page open."""
        return self._by_table.keys()

    def has_room(self, browser: str) -> bool:
        return len(self._by_id) < self.limit or self._surplus_page(browser) is not None

    def add(self, page: Page) -> None:
        if len(self._by_id) >= self.limit and (surplus := self._surplus_page(page.browser)):
            surplus.dismissed.set()
            self.remove(surplus)
        self._by_id[page.id] = page
        self._by_table.setdefault(page.table, []).append(page)

    def remove(self, page: Page) -> None:
        if self._by_id.pop(page.id, None):
            self._by_table[page.table].remove(page)
            if not self._by_table[page.table]:
                del self._by_table[page.table]

    def _surplus_page(self, newcomer: str) -> Page | None:
        """The oldest page of the browser with the most open, if it must make way for `newcomer`."""
        counts = Counter(page.browser for page in self)
        browser, count = counts.most_common(1)[0]
        if count > FAIR_PAGES > counts[newcomer]:
            return next(page for page in self if page.browser == browser)
        return None
