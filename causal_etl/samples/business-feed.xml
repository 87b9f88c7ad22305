<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Example Business Review</title>
    <link>https://review.example.com/</link>
    <description>Invented news about invented companies</description>
    <item>
      <title>A hard winter for Wexcombe's crews</title>
      <link>https://review.example.com/wexcombe-winter</link>
      <pubDate>Mon, 02 Mar 2026 09:00:00 -0500</pubDate>
      <description>Wexcombe Homes (NYSE: WXCB) completed 8% fewer houses in January because freezing weather delayed construction. The company builds in eleven states.</description>
    </item>
    <item>
      <title>Dunmarrow trims its branch network</title>
      <link>https://review.example.com/dunmarrow-branches</link>
      <pubDate>Tue, 03 Mar 2026 10:30:00 -0500</pubDate>
      <description>Dunmarrow Bancorp (NYSE: DNMW) is closing 35 branches because more of its customers now bank online. It will have 410 left.</description>
    </item>
    <item>
      <title>Velmora's oldest product fades</title>
      <link>https://review.example.com/velmora-generics</link>
      <pubDate>Thu, 05 Mar 2026 07:45:00 -0500</pubDate>
      <description>Velmora Pharmaceuticals (NASDAQ: VLMP) said sales of its allergy spray fell 38% to $94 million due to competition from generic versions. The patent expired last July.</description>
    </item>
    <item>
      <title>Nimbrow counts the cost of an outage</title>
      <link>https://review.example.com/nimbrow-outage</link>
      <pubDate>Sat, 07 Mar 2026 11:15:00 -0500</pubDate>
      <description>Nimbrow Software (NASDAQ: NMBW) will refund $12 million to customers because a data center failure took its payroll service offline for two days. Service was restored on Friday night.</description>
    </item>
  </channel>
</rss>
