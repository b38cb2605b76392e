"""Stories as a topic model reads them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Corpus:
    """Story i is `words[offsets[i] : offsets[i + 1]]`: numbers below `size`, in the order of the text."""

    words: np.ndarray
    offsets: np.ndarray
    size: int

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def story(self) -> np.ndarray:
        """The story of each word."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def position(self) -> np.ndarray:
        """Each word's place in its story."""
        return np.arange(len(self.words)) - np.repeat(self.offsets[:-1], self.lengths)

    def only(self, kept: np.ndarray) -> "Corpus":
        """The same stories, with the words that the mask keeps."""
        return Corpus(self.words[kept], np.append(0, np.cumsum(kept))[self.offsets], self.size)

    def counts(self) -> csr_array:
        """How often each story (a row) has each word (a column)."""
        ones = np.ones(len(self.words), np.float32)
        counts = csr_array((ones, self.words, self.offsets), shape=(len(self), self.size), copy=True)
        counts.sum_duplicates()
        return counts

    def texts(self) -> list[list[str]]:
        """The words' numbers as text, which is how gensim takes them."""
        spelt = np.arange(self.size).astype(str).astype(object)[self.words]
        return [story.tolist() for story in np.split(spelt, self.offsets[1:-1])]
