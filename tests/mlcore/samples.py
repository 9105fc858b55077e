"""A model-written article and essays on it."""

import random

from mlcore.task import Task

ARTICLE = (
    "The Night Shift on Puffin Island\n"
    "By Orla Quinn\n"
    "Every August, thousands of young puffins leave their burrows on the cliffs and fly towards "
    "the sea.\n"
    "The chicks steer by the moon, so the bright lamps of the harbour town confuse them. "
    "Hundreds land in streets and car parks, where they cannot take off again. Cats and traffic "
    "kill many before morning.\n"
    "Children in the town have formed a rescue patrol. They walk the streets after midnight "
    "with torches and cardboard boxes. Each bird is weighed and given a numbered metal ring. At "
    "dawn the children carry the boxes to the beach and throw the chicks gently into the wind.\n"
    "Last year the council agreed to dim the street lamps for three weeks. The number of "
    "stranded birds fell by half. Scientists warn, however, that warmer water is driving away "
    "the sand eels that puffins eat.\n"
)
INSTRUCTIONS = (
    "Explain how the people of the town help the puffins. "
    "Support your answer with details from the article."
)
TASK = Task(INSTRUCTIONS, (ARTICLE,))

WEAK = "I think the people help the puffins because they are nice and they like the birds a lot."
FAIR = (
    "The people help the puffins in two ways. Children look for lost chicks at night and put them "
    "in cardboard boxes. Then they let them go at the beach. This helps the birds to survive."
)
STRONG = (
    "The townspeople help the puffins both by rescuing them and by removing the danger. Because "
    "the chicks steer by moonlight, harbour lamps lure them into town, where cats and cars can "
    "kill them. In response, local children search the streets late at night, carrying torches "
    "and boxes. The author explains that “each bird is weighed and given a numbered metal "
    "ring”, which shows that the patrol also helps researchers to follow the colony. In the "
    "morning the rescuers release the chicks on the beach. Adults have acted too, since the "
    "council dimmed the street lamps for three weeks, and only half as many birds were "
    "stranded. This proves that preventing the problem works even better than curing it. "
    "However, the town cannot fix everything, as warming seas are pushing away the eels on "
    "which puffins feed."
)
OFF_TOPIC = (
    "My favourite video game came out last winter and I play it with my cousin every weekend. You "
    "have to build a castle and defend it against dragons. The graphics are amazing, although the "
    "controller sometimes stops working during the final level."
)

_POINTS = [
    "Lamps in the harbour confuse the chicks, which steer by the moon.",
    "Some of the birds come down in car parks and are stuck there.",
    "Cats and traffic are a danger to the puffins at night.",
    "The children started a patrol to rescue the birds.",
    "After midnight they go out with torches and boxes to find puffins.",
    "They weigh every chick and put a metal ring on it.",
    "In the morning they release the chicks at the beach.",
    "Warm water means that puffins find fewer sand eels.",
]
COUNCIL = "The council dimmed the lamps, so half as many birds got stranded."


def class_essays(count):
    """Different essays of two to six sentences. Every other one mentions the council."""
    chooser = random.Random(0)
    essays = {}
    while len(essays) < count:
        sentences = chooser.sample(_POINTS, chooser.randint(2, 6))
        if len(essays) % 2:
            sentences[chooser.randrange(len(sentences))] = COUNCIL
        essays[" ".join(sentences)] = None
    return list(essays)
