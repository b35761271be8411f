// Prints which of the packages in the arguments export something.
const exportsSomething = (name) => Object.keys(require(`@spanloom/${name}`)).length > 0;

console.log(JSON.stringify(process.argv.slice(2).filter(exportsSomething)));
