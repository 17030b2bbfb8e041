<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ id }}</id>
  <title>{{ listing.title }}</title>
  <updated>{{ entries[0].listed_at if entries else "1970-01-01T00:00:00Z" }}</updated>
  <author><name>{{ listing.title }}</name></author>
  <generator>webgrove</generator>
  {% for entry in entries if entry.url is web %}
  <entry>
    <id>{{ entry.url }}</id>
    <title>{{ entry.title }}</title>
    <link href="{{ entry.url }}"/>
    <updated>{{ entry.listed_at }}</updated>
    <category term="{{ entry.category }}"/>
    <summary>{{ entry.description }}</summary>
  </entry>
  {% endfor %}
</feed>
