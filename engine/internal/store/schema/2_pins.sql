-- A person who pins a memory vouches for its text. These are the pins that a person set last, on a text that has not changed since.
UPDATE memories SET verified = TRUE WHERE standing = 2 AND pinned AND NOT verified AND NOT quarantined
  AND (SELECT author = 'user' AND instr(' ' || fields || ' ', ' pinned ') FROM events
    WHERE entity = memories.id AND (instr(' ' || fields || ' ', ' pinned ') OR instr(' ' || fields || ' ', ' content '))
    ORDER BY clock DESC LIMIT 1);
