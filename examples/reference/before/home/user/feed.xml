<?xml version="1.0"?>
<feed xmlns="urn:example:feed">
  <entry id="1"><title>Draft</title></entry>
  <entry id="2"><title>Ferry times</title></entry>
</feed>
