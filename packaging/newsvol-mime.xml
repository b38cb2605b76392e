<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-newsvol-project">
    <comment>NewsVol project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.newsvol"/>
  </mime-type>
</mime-info>
