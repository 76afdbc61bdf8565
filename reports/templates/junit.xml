<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{tests}}" failures="{{failures}}" errors="0" time="{{seconds}}">
<testsuite name="{{suite}}" tests="{{tests}}" failures="{{failures}}" errors="0" skipped="{{skips}}" time="{{seconds}}">
{{#has_announcements}}<properties>
{{#announcements}} <property name="{{title}}" value="{{text}}"/>
{{/announcements}}</properties>
{{/has_announcements}}{{#cases}}<testcase classname="{{variant}}" name="{{case}}">
 {{#failed}}<failure type="{{verdict}}" message="{{sentence}}">{{sentence}}
{{#explanation}}{{.}}
{{/explanation}}{{details}}{{#rerun}}
rerun: {{rerun}}{{/rerun}}</failure>{{/failed}}{{#skipped}}<skipped message="{{sentence}}"/>{{/skipped}}
 <system-out>{{verdict}}: {{sentence}}</system-out>
</testcase>
{{/cases}}</testsuite>
</testsuites>
