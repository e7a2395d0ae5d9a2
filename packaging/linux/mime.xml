<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tablekeep">
    <comment>Tablekeep document</comment>
    <sub-class-of type="application/json"/>
    <icon name="app.tablekeep.Tablekeep"/>
    <glob pattern="*.tablekeep"/>
  </mime-type>
</mime-info>
