"""The hotel guide's crawl as a Scrapy spider: CONCURRENCY OUTPUT ADDRESS..."""

import sys
from collections.abc import Iterator

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

Record = dict[str, str | list[str] | None]


class Hotels(Spider):
    name = "hotels"

    def parse(self, response: Response) -> Iterator[Request]:
        for onward in response.xpath("//a[@rel='next']/@href").getall():
            yield response.follow(onward)
        for card in response.css("div.card"):
            record: Record = {
                "name": card.xpath("h3/a/text()").get(),
                "price": card.css("span.price::text").get(),
            }
            link = card.xpath("h3/a/@href").get("")
            yield response.follow(link, self.hotel, cb_kwargs={"record": record})

    def hotel(self, response: Response, record: Record) -> Iterator[Record]:
        yield record | {
            "description": response.xpath("//p[@id='about']/text()").get(),
            "amenity": response.xpath("//ul[@id='amenities']/li/text()").getall(),
        }


def main() -> None:
    concurrency, output, *addresses = sys.argv[1:]
    process = AsyncCrawlerProcess(
        {
            "CONCURRENT_REQUESTS": int(concurrency),
            "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
            "DOWNLOAD_DELAY": 0,
            "ROBOTSTXT_OBEY": True,
            "COOKIES_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "LOG_LEVEL": "WARNING",
            "FEEDS": {output: {"format": "jsonlines", "mode": "overwrite"}},
        }
    )
    process.crawl(Hotels, start_urls=addresses)
    process.start()


if __name__ == "__main__":
    main()
