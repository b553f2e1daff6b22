id: prompt_talk
text: Press E to talk
