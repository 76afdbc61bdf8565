<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="2" errors="0" time="9.721">
<testsuite name="pixbench gate" tests="5" failures="2" errors="0" skipped="2" time="9.721">
<testcase classname="flip/python/right" name="flip/u8/19x7x2/scene/threads=all">
 <failure type="slower" message="flip/python/right is 100% slower on flip/u8/19x7x2/scene/threads=all. The change in time is +97.2% to +103% of 1.00 ms, with 99.92% confidence, from 6 pairs.">flip/python/right is 100% slower on flip/u8/19x7x2/scene/threads=all. The change in time is +97.2% to +103% of 1.00 ms, with 99.92% confidence, from 6 pairs.

rerun: pixbench gate flip/python/right --type u8 --size 19x7x2 --set mask=255 --dataset scene --seed 1 --threads all --base ./old --candidate ./new</failure>
 <system-out>slower: flip/python/right is 100% slower on flip/u8/19x7x2/scene/threads=all. The change in time is +97.2% to +103% of 1.00 ms, with 99.92% confidence, from 6 pairs.</system-out>
</testcase>
<testcase classname="flip/python/wrong" name="flip/u8/19x7x2/scene/threads=all">
 <failure type="failed" message="flip/python/wrong failed on flip/u8/19x7x2/scene/threads=all: wrong: 1 of 266 pixels of &apos;out&apos; differs, at x 0, y 0, plane 0.">flip/python/wrong failed on flip/u8/19x7x2/scene/threads=all: wrong: 1 of 266 pixels of &apos;out&apos; differs, at x 0, y 0, plane 0.
first at (0, 0, plane 0): expected 168, actual 169 (tolerance 0)
rerun: pixbench gate flip/python/wrong --type u8 --size 19x7x2 --set mask=255 --dataset scene --seed 1 --threads all --base ./old --candidate ./new</failure>
 <system-out>failed: flip/python/wrong failed on flip/u8/19x7x2/scene/threads=all: wrong: 1 of 266 pixels of &apos;out&apos; differs, at x 0, y 0, plane 0.</system-out>
</testcase>
<testcase classname="flip/python/declines" name="flip/u8/19x7x2/scene/threads=all">
 <skipped message="flip/python/declines was skipped on flip/u8/19x7x2/scene/threads=all: not today."/>
 <system-out>skipped: flip/python/declines was skipped on flip/u8/19x7x2/scene/threads=all: not today.</system-out>
</testcase>
<testcase classname="flip/python/absent" name="flip/u8/19x7x2/scene/threads=all">
 <skipped message="flip/python/absent was skipped on flip/u8/19x7x2/scene/threads=all: no such hardware."/>
 <system-out>skipped: flip/python/absent was skipped on flip/u8/19x7x2/scene/threads=all: no such hardware.</system-out>
</testcase>
<testcase classname="flip/python/on_device" name="flip/u8/19x7x2/scene/threads=all">
 
 <system-out>accepted: flip/python/on_device is, as accepted, 99.9% slower on flip/u8/19x7x2/scene/threads=all. The change in time is +98.9% to +101% of 1.00 ms, with 99.92% confidence, from 6 pairs (uncalibrated).</system-out>
</testcase>
</testsuite>
</testsuites>
