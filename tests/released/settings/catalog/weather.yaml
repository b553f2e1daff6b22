facts:
  - {id: weather.fog_due, description: Fog is due by evening.}
  - {id: weather.spring_tide, description: The tide is at its highest tonight.}
