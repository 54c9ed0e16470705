-- Missing a fix is as bad as listing a false one, and F1 is best where the line is drawn below one half.
create macro rules.least_chance() as 0.45;

-- With no word for it, a commit that only has the shape of a fix is one less than half of the time.
create macro rules.most_chance_without_words() as 0.44;
