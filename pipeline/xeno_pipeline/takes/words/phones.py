"""The phones that words are read into: the CMU dictionary's, and silence. Other languages borrow the nearest.

The lip models were trained with them in this order.
"""

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
_CONSONANTS = "P B M F V TH DH T D K G NG HH CH JH SH ZH S Z N L R W Y"
PHONES = ("SIL", *VOWELS, *_CONSONANTS.split())
