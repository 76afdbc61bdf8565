<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" failures="2" errors="0" time="0.390">
<testsuite name="pixbench gate" tests="3" failures="2" errors="0" skipped="0" time="0.390">
<testcase classname="BM_Same/8/manual_time" name="BM_Same/8/manual_time">
 
 <system-out>same: BM_Same/8/manual_time is not more than 5% slower. The change in time is -0.3% to +0.4% of 100 µs, with 99% confidence, from 6 pairs (unchecked).</system-out>
</testcase>
<testcase classname="BM_Slower/manual_time" name="BM_Slower/manual_time">
 <failure type="slower" message="BM_Slower/manual_time is 50.1% slower. The change in time is +48.8% to +51.4% of 100 µs, with 99.90% confidence, from 6 pairs (unchecked).">BM_Slower/manual_time is 50.1% slower. The change in time is +48.8% to +51.4% of 100 µs, with 99.90% confidence, from 6 pairs (unchecked).

rerun: pixbench gate --gbench BM_Slower/manual_time --base ./old --candidate ./new</failure>
 <system-out>slower: BM_Slower/manual_time is 50.1% slower. The change in time is +48.8% to +51.4% of 100 µs, with 99.90% confidence, from 6 pairs (unchecked).</system-out>
</testcase>
<testcase classname="BM_Broken/manual_time" name="BM_Broken/manual_time">
 <failure type="failed" message="BM_Broken/manual_time failed: crashed: it reported an error: no input file.">BM_Broken/manual_time failed: crashed: it reported an error: no input file.

rerun: pixbench gate --gbench BM_Broken/manual_time --base ./old --candidate ./new</failure>
 <system-out>failed: BM_Broken/manual_time failed: crashed: it reported an error: no input file.</system-out>
</testcase>
</testsuite>
</testsuites>
