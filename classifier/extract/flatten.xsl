<!--
  Flattens a page into the text that a browser would show, with marks for what extract.py needs to know.
  This walks the tree in C, which is faster than any loop over its elements.
  The marks are Unicode noncharacters:
    FDD0 between blocks       FDD1 … FDD2 h1       FDD3 … FDD4 other headings       FDD5 … FDD6 emphasis
    FDD7 place FDD8 href FDD8 rel FDD8 label FDD8 anchor … FDD9 a link
-->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text" encoding="utf-8"/>

  <xsl:template match="title|script|style|template|svg|math|select|textarea|button|object|audio|video|canvas
                       |noembed|noframes|datalist|rt|rp"/>

  <xsl:template match="address|article|aside|blockquote|body|br|caption|center|dd|details|dialog|div|dl|dt
                       |fieldset|figcaption|figure|footer|form|header|hr|legend|li|main|nav|ol|p|pre|section
                       |summary|table|td|th|tr|ul">&#xFDD0;<xsl:apply-templates/>&#xFDD0;</xsl:template>

  <xsl:template match="h1">&#xFDD0;&#xFDD1;<xsl:apply-templates/>&#xFDD2;&#xFDD0;</xsl:template>
  <xsl:template match="h2|h3|h4|h5|h6">&#xFDD0;&#xFDD3;<xsl:apply-templates/>&#xFDD4;&#xFDD0;</xsl:template>
  <xsl:template match="b|strong|em|i|dfn">&#xFDD5;<xsl:apply-templates/>&#xFDD6;</xsl:template>

  <xsl:template match="a">
    <!-- The mark that links a heading to itself is no text. -->
    <xsl:if test="not(starts-with(@href, '#')) or translate(normalize-space(), '¶#§🔗&#x200B;', '')">
      <xsl:text>&#xFDD7;text&#xFDD8;</xsl:text>
      <xsl:call-template name="link"/>
    </xsl:if>
  </xsl:template>

  <xsl:template match="frame">&#xFDD7;frame&#xFDD8;<xsl:value-of select="@src"/>&#xFDD8;&#xFDD8;&#xFDD8;&#xFDD9;</xsl:template>
  <xsl:template match="iframe|area">&#xFDD7;menu&#xFDD8;<xsl:value-of select="@src|@href"/>&#xFDD8;<xsl:value-of select="@rel"/>&#xFDD8;<xsl:value-of select="@title|@alt"/>&#xFDD8;&#xFDD9;</xsl:template>

  <!-- Of navigation, only the links are kept. -->
  <xsl:template match="webgrove-menu">&#xFDD0;<xsl:apply-templates mode="menu"/></xsl:template>
  <xsl:template match="text()" mode="menu"/>
  <xsl:template match="a" mode="menu">
    <xsl:text>&#xFDD7;menu&#xFDD8;</xsl:text>
    <xsl:call-template name="link"/>
  </xsl:template>

  <xsl:template name="link">
    <xsl:value-of select="@href"/>
    <xsl:text>&#xFDD8;</xsl:text>
    <xsl:value-of select="@rel"/>
    <xsl:text>&#xFDD8;</xsl:text>
    <xsl:if test="* or not(text())"><xsl:value-of select="@title|@aria-label|img/@alt"/></xsl:if>
    <xsl:text>&#xFDD8;</xsl:text>
    <xsl:apply-templates/>
    <xsl:text>&#xFDD9;</xsl:text>
  </xsl:template>
</xsl:stylesheet>
