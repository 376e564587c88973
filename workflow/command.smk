# What the `densweep` command runs: the workflow, and then a sign that it may publish the results.


include: "../Snakefile"


rule seal:
    default_target: True
    input:
        rules.all.input,
    output:
        touch("sealed"),
    localrule: True
