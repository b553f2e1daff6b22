<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="2" failures="0" errors="0">
  <testsuite name="sr prove" skipped="0" tests="2" failures="0" errors="0">
    <testcase name="no_early_regret (detective)" classname="content/promises.yaml" file="content/promises.yaml" line="2">
      <system-out>Kept: no_early_regret, for the detective  content/promises.yaml:2
  No playthrough plays ines_regrets_it before the player has investigation.late_ferry at knows_of.
</system-out>
    </testcase>
    <testcase name="the_hour_is_found (detective)" classname="content/promises.yaml" file="content/promises.yaml" line="5">
      <system-out>Kept: the_hour_is_found, for the detective  content/promises.yaml:5
  Whatever the player has done, the story can still come to where ines_late_ferry has played.
  This rests on what the game does:
    - it makes Ines Okoro known
</system-out>
    </testcase>
  </testsuite>
</testsuites>
