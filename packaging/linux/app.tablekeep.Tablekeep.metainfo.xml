<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.tablekeep.Tablekeep</id>
  <name>Tablekeep</name>
  <summary>Character sheets and an encounter tracker for the table</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Tablekeep builds characters, runs fights and prints sheets for dSAS, Mighty Deeds for
      Everyone and the Steven Universe RPG. It works offline, and it is unofficial.
    </p>
    <p>A simulator tells the GM how dangerous an encounter is for the party before it is played.</p>
  </description>
  <launchable type="desktop-id">app.tablekeep.Tablekeep.desktop</launchable>
  <provides>
    <binary>tablekeep</binary>
    <mediatype>application/x-tablekeep</mediatype>
  </provides>
  <content_rating type="oars-1.1">
    <content_attribute id="violence-fantasy">mild</content_attribute>
  </content_rating>
</component>
