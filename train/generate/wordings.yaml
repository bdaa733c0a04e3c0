# How a claim may be put. {a} and {b} are names, {m} and {n} measures, {v} a value; [x|y] is a choice.
value:
  - "{a} [reaches|achieves|gets|obtains|has|scores|reports|shows] [a|the] {m} of {v}"
  - "the {m} [of|for] {a} is {v}"
  - "for {a}, {m} [is|comes to|equals|stands at] {v}"
  - "{a}'s {m} [is|was] {v}"
  - "{a} [gets|scores|reaches|comes in at] {v} [on|in|for] {m}"
  - "a {m} of {v} [is reported|was found|was measured] for {a}"
  - "{m} [was|is] {v} [with|in|for] {a}"
above:
  - "{a} has a {m} [above|over|greater than|of more than|in excess of] {v}"
  - "the {m} [of|for] {a} [exceeds|tops|is above|is higher than|passes] {v}"
  - "{a} [gets|scores|stays] [more than|over|above] {v} [on|in] {m}"
  - "{m} [is|was] [over|above|more than] {v} for {a}"
below:
  - "{a} has a {m} [below|under|lower than|of less than] {v}"
  - "the {m} [of|for] {a} [stays under|falls short of|is below|is less than|does not reach] {v}"
  - "{a} [gets|scores|stays] [less than|under|below] {v} [on|in] {m}"
  - "{m} [is|was] [under|below|less than] {v} for {a}"
higher:
  - "{a} [has|shows|reaches|achieves|gets] [a higher|a larger|a greater|more|higher|a bigger] {m} than {b}"
  - "{m} [is|was] [higher|larger|greater] [for|in|with] {a} than [for|in] {b}"
  - "{a} [exceeds|is above|tops] {b} in {m}"
  - "the {m} of {a} [is higher than|exceeds|is greater than|is above] that of {b}"
  - "[compared with|compared to|relative to|next to] {b}, {a} has [a higher|a larger|more] {m}"
  - "[switching|going|moving] from {b} to {a} [raises|increases|lifts] {m}"
  - "{a}'s {m} is [higher|larger] than {b}'s"
lower:
  - "{a} [has|shows|reaches|gets] [a lower|a smaller|less|lower] {m} than {b}"
  - "{m} [is|was] [lower|smaller] [for|in|with] {a} than [for|in] {b}"
  - "{a} [is below|comes in under] {b} in {m}"
  - "the {m} of {a} [is lower than|is below|is less than] that of {b}"
  - "[compared with|compared to|relative to|next to] {b}, {a} has [a lower|a smaller|less] {m}"
  - "[switching|going|moving] from {b} to {a} [lowers|reduces|cuts|decreases] {m}"
  - "{a}'s {m} is [lower|smaller] than {b}'s"
better:
  - "{a} [beats|outperforms|surpasses|does better than|improves on|is ahead of|wins against] {b} [on|in|in terms of] {m}"
  - "[on|in terms of|judged by] {m}, {a} [is better than|beats|outperforms|leads] {b}"
  - "{a} [has|gives|achieves] [a better|better] {m} than {b}"
worse:
  - "{a} [trails|lags behind|does worse than|loses to|underperforms|falls behind] {b} [on|in|in terms of] {m}"
  - "[on|in terms of|judged by] {m}, {a} [is worse than|trails|is beaten by|is outperformed by] {b}"
  - "{a} [has|gives] [a worse|worse|a poorer] {m} than {b}"
highest:
  - "{a} [has|shows|reaches|records] the [highest|largest|greatest|top|biggest] {m}[| of all| overall]"
  - "{m} [is highest|peaks|is largest|is greatest] [for|in|with] {a}"
  - "the [highest|largest|maximum] {m} [belongs to|is that of|is found in|comes from] {a}"
  - "[none|no other] has a higher {m} than {a}"
lowest:
  - "{a} [has|shows|records] the [lowest|smallest|least] {m}[| of all| overall]"
  - "{m} [is lowest|is smallest|bottoms out] [for|in|with] {a}"
  - "the [lowest|smallest|minimum] {m} [belongs to|is that of|is found in|comes from] {a}"
  - "[none|no other] has a lower {m} than {a}"
best:
  - "{a} [is the best|performs best|ranks first|comes first|leads|beats all the others] [on|in] {m}"
  - "the best {m} [is achieved by|comes from|belongs to] {a}"
  - "{a} [has|achieves|gets] the best {m}"
worst:
  - "{a} [is the worst|performs worst|ranks last|comes last|is the weakest] [on|in] {m}"
  - "the [worst|poorest] {m} [comes from|belongs to] {a}"
  - "{a} has the worst {m}"
higher across:
  - "{a} has a [higher|larger] {m} than {n}"
  - "for {a}, {m} [is higher than|exceeds|is above] {n}"
lower across:
  - "{a} has a [lower|smaller] {m} than {n}"
  - "for {a}, {m} [is lower than|is below|is less than] {n}"
# Along a curve, {a} and {b} are steps, such as "epoch 3" or "2019".
value over time:
  - "{m} [is|was|stood at|reaches] {v} [at|in] {a}"
  - "[at|in|by] {a}, {m} [is|was] {v}"
above over time:
  - "{m} [is above|exceeds|was over|is more than] {v} [at|in] {a}"
below over time:
  - "{m} [is below|was under|is less than] {v} [at|in] {a}"
higher over time:
  - "{m} [is|was] [higher|greater] [at|in] {a} than [at|in] {b}"
  - "{m} [rises|rose|increases|grew|went up|climbs] [from {b} to {a}|between {b} and {a}]"
lower over time:
  - "{m} [is|was] [lower|smaller] [at|in] {a} than [at|in] {b}"
  - "{m} [falls|fell|decreases|dropped|went down|declines] [from {b} to {a}|between {b} and {a}]"
highest over time:
  - "{m} [peaks|peaked|is highest|reaches its maximum] [at|in] {a}"
lowest over time:
  - "{m} [bottoms out|is lowest|was lowest|reaches its minimum] [at|in] {a}"
rises:
  - "{m} [rises|increases|grows|climbs] [monotonically|at every step|steadily|without a dip][| from {a} to {b}]"
  - "{m} [never falls|never drops|keeps rising|only goes up][| between {a} and {b}]"
  - "the curve of {m} increases monotonically[| from {a} to {b}]"
falls:
  - "{m} [falls|decreases|declines|drops] [monotonically|at every step|steadily|without a rise][| from {a} to {b}]"
  - "{m} [never rises|never goes up|keeps falling|only goes down][| between {a} and {b}]"
  - "the {m} curve[| in Figure 2| in the figure] decreases monotonically[| from {a} to {b}]"
# About a micrograph; {a} names its panel.
stain:
  - "the cells in {a} [are stained|appear|fluoresce|are labelled] {v}"
  - "{a} shows {v} [staining|cells|fluorescence]"
scale bar:
  - "the scale bar in {a} [is|reads|marks|stands for] {v} µm"
  - "{a} has a {v} µm scale bar"
opening:
  - "[|||||||||the results show that |according to the data, |we find that |as reported, |overall, |in this study, ]"
joint:
  - "[, and | and |, while |; also, |, whereas ]"
