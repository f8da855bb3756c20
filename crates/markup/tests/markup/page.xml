<ac:layout><ac:layout-section ac:type="two_equal"><ac:layout-cell>
<h1 style="text-align: center;">Caf&eacute;&nbsp;network</h1>
<p><ac:structured-macro ac:name="toc" ac:macro-id="1" /></p>
<p>Use the <ac:link><ri:page ri:content-title="VPN" /></ac:link> <b>at home, </b>see
   <ac:image ac:width="200"><ri:attachment ri:filename="map.png" /></ac:image> and <ac:inline-comment-marker ac:ref="c1">ask the desk first</ac:inline-comment-marker>.</p>
<p><br /></p>
<ac:structured-macro ac:name="info"><ac:rich-text-body><p>Tokens expire.</p></ac:rich-text-body></ac:structured-macro>
</ac:layout-cell><ac:layout-cell>
<ac:structured-macro ac:name="expand"><ac:parameter ac:name="title">More</ac:parameter><ac:rich-text-body>
<ul class='x'><li>alpha</li><!-- note --><li><p>beta &amp; gamma</p></li></ul>
</ac:rich-text-body></ac:structured-macro>
<table class="wrapped"><colgroup><col /><col /></colgroup><tbody>
<tr><th>Host</th><th>Port</th></tr>
<tr><td class="a">gate</td><td><div class="content-wrapper"><p>443</p></div></td></tr>
<tr><td>spare</td><td /></tr>
<tr><td colspan="2">retired</td></tr>
</tbody></table>
<ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>incomplete</ac:task-status><ac:task-body>renew</ac:task-body></ac:task></ac:task-list>
<ac:structured-macro ac:name="code"><ac:parameter ac:name="theme">Dark</ac:parameter><ac:plain-text-body><![CDATA[ping -c1 <host>]]></ac:plain-text-body></ac:structured-macro>
<ac:structured-macro ac:name="jira"><ac:parameter ac:name="key">OPS-7</ac:parameter></ac:structured-macro>
</ac:layout-cell></ac:layout-section></ac:layout>
