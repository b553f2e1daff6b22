<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="2" failures="0" errors="0">
  <testsuite name="sr play" skipped="0" tests="2" failures="0" errors="0">
    <testcase name="denial" classname="content/scenarios/denial.yaml" file="content/scenarios/denial.yaml">
      <system-out>denial  (detective, engine current, seed 0)

  [ferry_desk]
  The detective talks to Bram Holt.
    BRAM HOLT  We tied up at midnight, same as ever.
      │  bram_on_time, a lie
      │  the detective now knows Bram Holt at suspects
      │  the detective learns investigation.on_time at knows_of, told by Bram Holt
  Event: read_the_log.
      │  the detective learns investigation.late_ferry at knows_of, observed
      │  investigation.late_ferry contradicts investigation.on_time
      │  Bram Holt is caught lying about investigation.on_time, and can be confronted
  Bram Holt turns amber.  (unknown -&gt; person_of_interest)
      │  noted of Bram Holt: contradiction_flagged = on_time
  The detective confronts Bram Holt, who denies it.  (caught them lying about investigation.on_time)
    BRAM HOLT  Her feet can't tell the time.
      │  bram_denies
  Bram Holt turns red.  (person_of_interest -&gt; hostile)
      │  as expected: relationship
</system-out>
    </testcase>
    <testcase name="stranger" classname="content/scenarios/stranger.yaml" file="content/scenarios/stranger.yaml">
      <system-out>stranger  (detective, engine current, seed 0)

  [ferry_desk]
  The detective asks Bram Holt about ines.
    BRAM HOLT  Ines counts everything twice.
      │  bram_on_ines
      │  the detective now knows Bram Holt at suspects
</system-out>
    </testcase>
  </testsuite>
</testsuites>
